// New fractures
// definition: A fracture that is called acute, recent or new.
// denied_by: fracture, bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'new_fracture'})
RETURN f.id AS finding
